# Tomita 3: no odd run of 1s is directly followed by an odd run of 0s.
alphabet 0 1
.+ & ~((.*0)? 1(11)* 0(00)* (1.*)?)
