# Tomita 2: 10, repeated.
alphabet 0 1
(10)+
