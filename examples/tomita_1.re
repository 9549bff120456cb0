# Tomita 1: only 1s.
alphabet 0 1
1+
