# (aa)*: words of even length. Not star-free, but --periodic compiles it.
(aa)+
