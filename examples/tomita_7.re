# Tomita 7: at most four runs, in the order 0, 1, 0, 1.
alphabet 0 1
.+ & 0*1*0*1*
