# Dyck-(1,3): balanced brackets, nested at most three times. l opens and r closes.
(l (l (l r)* r)* r)+
