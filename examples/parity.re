# Parity: an odd number of 1s. No unique hard-attention transformer recognises it.
alphabet 0 1
0* 1 (0 | 1 0* 1)*
