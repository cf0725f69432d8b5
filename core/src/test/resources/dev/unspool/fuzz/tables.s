# Go's function table (GO=2, 16, 18 or 20) and the SFrame versions that binutils may not write yet.
  .text
  .globl main
main: .fill 64, 1, 0x90
end:
.ifdef GO
  .section .gopclntab, "a"
.macro field value
  .if GO >= 18
  .long \value - main
  .else
  .quad \value
  .endif
.endm
top:
  .long 0xfffffff1 + (GO == 18) - 9 * (GO == 16) - 10 * (GO == 2) # true is -1
  .byte 0, 0, 1, 8
  .quad 1
.if GO >= 16
  .quad 1
  .if GO >= 18
  .quad main
  .endif
  .quad top - top, units - top, top - top, top - top, list - top
.endif
list: field main
.if GO >= 18
  .long function - list
.elseif GO == 16
  .quad function - list
.else
  .quad function - top
.endif
  field end
  .long files - top
function: field main
  .long name - top, 0, 0, sizes - top, which - top, lines - top, 0, 0, 1, 0, 0
files: .long 2
units: .long file - top, file - top
name: .asciz "main.f"
file: .asciz "f.go"
sizes: .byte 2, 4, 48, 56, 47, 4, 0
which: .byte 4, 64, 0
lines: .byte 20, 8, 2, 56, 0
.endif
.ifdef SFRAME
  .section .sframe, "a"
  .byte 0xe2, 0xde, SFRAME, 5, 3, 0, -8, 0
  .long 1, 2, last - rows, 0, rows - index
.if SFRAME == 2
index: .long main - ., 64, 0, 2, 0x1010
rows: .byte 0, 3, 8, 11, 3, 16
.else
index: .quad main - .
  .long 64, 0
rows: .byte 2, 0, 0, 1, 0, 0, 0x0a, 0x33, 0xf8, 0, 0x33, 0, 4, 0
.endif
last:
.endif
