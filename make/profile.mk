# MiniDebugInfo is packed with xz; libdw depends on liblzma already. capstone is loaded when needed.
LIBS += -llzma -ldl
