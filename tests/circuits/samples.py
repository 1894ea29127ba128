"""One small circuit with a latch, in each text format.

It has the inputs a, b and c, the outputs y = (a XOR b) AND NOT q and z = c ? a : b, and a latch q
whose next state is a OR c.
"""

SAMPLES = {
    "aag": """aag 12 3 1 2 8
2
4
6
8 25 0
16
23
10 2 4
12 3 5
14 11 13
16 14 9
18 6 2
20 7 4
22 19 21
24 3 7
i0 a
i1 b
i2 c
l0 q
o0 y
o1 z
""",
    "blif": """.model m
.inputs c a b
.outputs z y
.latch d q re clock 0
.names a b x
10 1
01 1
.names x q t
10 1
.conn t y
.names c a b z
11- 1
0-1 1
.names a c d
00 0
.end
""",
    "bench": """# A remark.
INPUT(b)
INPUT(a)
INPUT(c)
OUTPUT(y)
OUTPUT(z)
q = DFF(d)
x = XNOR(a, b)
y = NOR(x, q)
z = LUT 0xca ( b, a, c )
one = vdd
n = NOT(a)
m = NAND(c, one)
d = NAND(n, m)
""",
    "verilog": """// A remark.
module m ( clock , a , b , c , y , z ) ;
  input clock , a , b ;
  input c ;
  output y , z ;
  wire [1:0] both ;
  wire x , d ;
  reg q ;
  assign both = { b , a } ;
  xor g ( x , both[0] , both[1] ) ;
  assign y = x & ~ q | 1'b0 ;
  assign z = c ? a : b ;
  assign d = 4'he >> { a , c } ;
  always @ ( posedge clock ) q <= d ;
endmodule
""",
}
