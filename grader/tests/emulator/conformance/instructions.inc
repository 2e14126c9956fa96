// FORM(result, first, second, third, text): %0 is the result, and %1 to %3 are the operands.
// clang-format off
#define OP1(d, a, op) FORM(d, a, a, a, op " %0, %1")
#define OP2(d, a, b, op) FORM(d, a, b, b, op " %0, %1, %2")
#define OP3(d, a, b, c, op) FORM(d, a, b, c, op " %0, %1, %2, %3")
#define UNARY(k, op) OP1(k, k, op)
#define BINARY(k, op) OP2(k, k, k, op)
#define TERNARY(k, op) OP3(k, k, k, k, op)
#define TEST(k, op) FORM(I32, k, k, k, op " p, %1, %2; selp.u32 %0, 1, 0, p")
#define ORDER(k, t) TEST(k, "setp.eq" t) TEST(k, "setp.ne" t) TEST(k, "setp.lt" t) \
  TEST(k, "setp.le" t) TEST(k, "setp.gt" t) TEST(k, "setp.ge" t)
#define UNORDERED(k, t) ORDER(k, t) ORDER(k, "u" t) TEST(k, "setp.num" t) TEST(k, "setp.nan" t)

#define INTEGER(k, t) BINARY(k, "add" t) BINARY(k, "sub" t) BINARY(k, "mul.lo" t) \
  BINARY(k, "mul.hi" t) TERNARY(k, "mad.lo" t) TERNARY(k, "mad.hi" t) BINARY(k, "min" t) \
  BINARY(k, "max" t) TERNARY(k, "sad" t) OP2(k, k, SH, "shr" t) ORDER(k, t)
#define BITS(k, n) INTEGER(k, ".s" n) INTEGER(k, ".u" n) UNARY(k, "abs.s" n) UNARY(k, "neg.s" n) \
  BINARY(k, "and.b" n) BINARY(k, "or.b" n) BINARY(k, "xor.b" n) UNARY(k, "not.b" n) \
  UNARY(k, "cnot.b" n) OP2(k, k, SH, "shl.b" n)
BITS(I16, "16") BITS(I32, "32") BITS(I64, "64")

#define FIELDS(k, divisor, t) OP2(k, k, divisor, "div" t) OP2(k, k, divisor, "rem" t) \
  OP1(I32, k, "bfind" t) OP1(I32, k, "bfind.shiftamt" t) OP3(k, k, SH, SH, "bfe" t)
#define WORDS(k, divisor, n) FIELDS(k, divisor, ".s" n) FIELDS(k, divisor, ".u" n) \
  OP1(I32, k, "popc.b" n) OP1(I32, k, "clz.b" n) UNARY(k, "brev.b" n) \
  FORM(k, k, k, SH, "bfi.b" n " %0, %1, %2, %3, 11") FORM(k, k, k, SH, "bfi.b" n " %0, %1, %2, 5, %3")
WORDS(I32, NZ32, "32") WORDS(I64, NZ64, "64")

#define SIGNEDNESS(s) OP2(I32, I16, I16, "mul.wide." s "16") OP2(I64, I32, I32, "mul.wide." s "32") \
  OP3(I32, I16, I16, I32, "mad.wide." s "16") OP3(I64, I32, I32, I64, "mad.wide." s "32") \
  BINARY(I32, "mul24.lo." s "32") BINARY(I32, "mul24.hi." s "32") TERNARY(I32, "mad24.lo." s "32") \
  TERNARY(I32, "dp4a." s "32.s32") TERNARY(I32, "dp4a." s "32.u32") \
  TERNARY(I32, "dp2a.lo." s "32.s32") TERNARY(I32, "dp2a.hi." s "32.u32") \
  OP2(I32, I32, SH, "szext.clamp." s "32") OP2(I32, I32, SH, "szext.wrap." s "32")
SIGNEDNESS("s") SIGNEDNESS("u")
BINARY(I32, "add.sat.s32") BINARY(I32, "sub.sat.s32")
OP2(I32, SH, SH, "bmsk.clamp.b32") OP2(I32, SH, SH, "bmsk.wrap.b32")
OP3(I32, I32, I32, SH, "shf.l.wrap.b32") OP3(I32, I32, I32, SH, "shf.l.clamp.b32")
OP3(I32, I32, I32, SH, "shf.r.wrap.b32") OP3(I32, I32, I32, SH, "shf.r.clamp.b32")
TERNARY(I32, "prmt.b32") TERNARY(I32, "prmt.b32.f4e") TERNARY(I32, "prmt.b32.b4e")
TERNARY(I32, "prmt.b32.rc8") TERNARY(I32, "prmt.b32.ecl") TERNARY(I32, "prmt.b32.ecr")
TERNARY(I32, "prmt.b32.rc16") TERNARY(I32, "slct.b32.s32") OP3(I32, I32, I32, F32, "slct.b32.f32")
FORM(I32, I32, I32, I32, "lop3.b32 %0, %1, %2, %3, 0xe8")
FORM(I32, I32, I32, I32, "lop3.b32 %0, %1, %2, %3, 0x1b")
FORM(I32, I32, SH, SH, "and.b32 t, %2, 31; fns.b32 %0, %1, t, 3")
FORM(I32, I32, SH, SH, "and.b32 t, %2, 31; fns.b32 %0, %1, t, -2")
FORM(I32, I32, I32, I32, "add.cc.u32 t, %1, %2; addc.cc.u32 t, %3, t; addc.u32 %0, t, 0")
FORM(I32, I32, I32, I32, "sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, t; subc.u32 %0, t, 0")
FORM(I32, I32, I32, I32, "mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, t")
FORM(I64, I64, I64, I64, "add.cc.u64 %0, %1, %2; addc.u64 %0, 0, 0")
FORM(I32, I32, I32, I32, "setp.lt.s32 q, %3, 0; setp.lo.and.u32 p, %1, %2, !q; selp.u32 %0, 1, 0, p")
FORM(I32, I32, I32, I32, "setp.hs.u32 p|q, %1, %2; selp.u32 t, 1, 2, p; @q add.u32 t, t, 4; mov.b32 %0, t")
FORM(I32, I16, I16, I16, "mov.b32 %0, {%1, %2}") FORM(I32, I64, I64, I64, "mov.b64 {t, %0}, %1")
OP2(I32, I32, I32, "set.lt.u32.s32") OP2(I32, F64, F64, "set.gt.s32.f64")
TERNARY(I32, "vabsdiff4.u32.u32.u32.add") TERNARY(I32, "vabsdiff4.u32.u32.u32")

#define ROUNDED(k, t) BINARY(k, "add" t) BINARY(k, "sub" t) BINARY(k, "mul" t) TERNARY(k, "fma" t)
#define DIVIDED(k, t) ROUNDED(k, t) BINARY(k, "div" t) UNARY(k, "rcp" t) UNARY(k, "sqrt" t)
#define ROUNDING(r) DIVIDED(F32, r ".f32") DIVIDED(F32, r ".ftz.f32") DIVIDED(F64, r ".f64") \
  OP1(F32, F64, "cvt" r ".f32.f64") OP1(F16, F32, "cvt" r ".f16.f32") OP1(F16, F64, "cvt" r ".f16.f64") \
  FROM_INTEGERS(F32, r ".f32") FROM_INTEGERS(F64, r ".f64") FROM_INTEGERS(F16, r ".f16") \
  TO_INTEGERS(F32, r "i", ".f32") TO_INTEGERS(F64, r "i", ".f64") TO_INTEGERS(F16, r "i", ".f16")
#define FROM_INTEGERS(k, t) OP1(k, I16, "cvt" t ".s16") OP1(k, I32, "cvt" t ".s32") \
  OP1(k, I32, "cvt" t ".u32") OP1(k, I64, "cvt" t ".s64") OP1(k, I64, "cvt" t ".u64")
#define TO_INTEGERS(k, r, t) UNARY(k, "cvt" r t t) OP1(I16, k, "cvt" r ".u16" t) \
  OP1(I32, k, "cvt" r ".s32" t) OP1(I32, k, "cvt" r ".u32" t) OP1(I64, k, "cvt" r ".s64" t) \
  OP1(I64, k, "cvt" r ".u64" t)
ROUNDING(".rn") ROUNDING(".rz") ROUNDING(".rm") ROUNDING(".rp")
ROUNDED(F32, ".rn.sat.f32") ROUNDED(F16, ".rn.f16") ROUNDED(H2, ".rn.f16x2") ROUNDED(F16, ".rn.ftz.sat.f16")
TERNARY(B16, "fma.rn.bf16") TERNARY(B2, "fma.rn.bf16x2") TERNARY(F16, "fma.rn.relu.f16")

#define SIGNED(k, t) UNARY(k, "abs" t) UNARY(k, "neg" t) BINARY(k, "min" t) BINARY(k, "max" t)
SIGNED(F32, ".f32") SIGNED(F32, ".ftz.f32") SIGNED(F64, ".f64") SIGNED(F16, ".f16")
SIGNED(H2, ".f16x2") SIGNED(B16, ".bf16") SIGNED(B2, ".bf16x2")
BINARY(F32, "min.NaN.f32") BINARY(F16, "max.NaN.f16") BINARY(F32, "copysign.f32") BINARY(F64, "copysign.f64")
UNORDERED(F32, ".f32") UNORDERED(F64, ".f64") UNORDERED(F16, ".f16") ORDER(F32, ".ftz.f32")
BINARY(H2, "set.lt.f16x2.f16x2") OP2(I32, H2, H2, "set.neu.u32.f16x2")
FORM(I32, H2, H2, H2, "setp.gt.f16x2 p|q, %1, %2; selp.u32 t, 1, 0, p; selp.u32 %0, t, 2, q")
#define CLASS(name) FORM(I32, F32, F32, F32, "testp." name ".f32 p, %1; selp.u32 %0, 1, 0, p") \
  FORM(I32, F64, F64, F64, "testp." name ".f64 p, %1; selp.u32 %0, 1, 0, p")
CLASS("finite") CLASS("infinite") CLASS("number") CLASS("notanumber") CLASS("normal") CLASS("subnormal")

OP1(F64, F32, "cvt.f64.f32") OP1(F64, F32, "cvt.ftz.f64.f32") OP1(F32, F16, "cvt.f32.f16")
OP1(F64, F16, "cvt.f64.f16") OP1(B16, F32, "cvt.rn.bf16.f32") OP1(B16, F32, "cvt.rz.bf16.f32")
OP2(H2, F32, F32, "cvt.rn.f16x2.f32") OP2(B2, F32, F32, "cvt.rn.bf16x2.f32")
UNARY(F32, "cvt.sat.f32.f32") UNARY(F64, "cvt.sat.f64.f64") OP1(I32, F32, "cvt.rpi.ftz.s32.f32")
OP1(I16, F32, "cvt.rzi.s16.f32") OP1(I32, F32, "cvt.rni.u8.f32") OP1(I32, F32, "cvt.rzi.s8.f32")
#define RESIZE(from, t) OP1(I32, from, "cvt.s8" t) OP1(I32, from, "cvt.u8" t) OP1(I16, from, "cvt.s16" t) \
  OP1(I32, from, "cvt.u32" t) OP1(I64, from, "cvt.s64" t) OP1(I64, from, "cvt.u64" t)
RESIZE(I16, ".s8") RESIZE(I16, ".u16") RESIZE(I32, ".s16") RESIZE(I32, ".s32") RESIZE(I32, ".u32") RESIZE(I64, ".s64")
OP1(I32, I32, "cvt.sat.u8.s32") OP1(I16, I32, "cvt.sat.s16.s32") OP1(I32, I64, "cvt.sat.s32.s64")
OP1(I32, I32, "cvt.sat.u32.s32") OP1(I32, I32, "cvt.sat.s32.u32") OP1(I64, I64, "cvt.sat.u64.s64")
