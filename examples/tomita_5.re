# Tomita 5: an even number of 0s and an even number of 1s.
alphabet 0 1
(00 | 11 | (01|10) (00|11)* (01|10))+
