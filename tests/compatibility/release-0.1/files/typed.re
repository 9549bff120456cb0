alphabet a b c
(a c{0,2} b | c)+ & ~(.*ccc.*)
