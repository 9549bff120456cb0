# Dyck-(2,2): two kinds of bracket, nested at most twice.
alphabet "(" ")" "[" "]"
( \( (\(\) | \[\])* \)
| \[ (\(\) | \[\])* \] )+
