// Comparisons whose result is a number, with the macros of instructions.inc.
OP2(F32, F32, F32, "set.geu.f32.f32") OP2(F32, F32, F32, "set.lt.f32.f32")
OP2(I32, F32, F32, "set.geu.u32.f32") OP2(I32, F32, F32, "set.ge.u32.f32")
OP2(I32, F32, F32, "set.lt.ftz.s32.f32") OP2(F32, I32, I32, "set.le.f32.s32")
OP2(F16, F16, F16, "set.ge.f16.f16") OP2(F16, F16, F16, "set.eq.f16.f16")
OP2(I16, F16, F16, "set.ge.u16.f16")
