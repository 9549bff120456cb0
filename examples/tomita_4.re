# Tomita 4: no three 0s in a row.
alphabet 0 1
.+ & ~(.* 000 .*)
