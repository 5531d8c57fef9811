"""What dis learns from _opcode."""

import _opcode
import dis

dis.dis("try:\n  x = [i * 2 for i in y]\nexcept KeyError as e:\n  raise +x")
print(_opcode.get_nb_ops(), _opcode.get_intrinsic1_descs(), _opcode.get_intrinsic2_descs())
print(_opcode.get_special_method_names(), dis.hasconst, dis.hasfree, dis.hasexc)
assert dis.stack_effect(dis.opmap["BUILD_MAP"], 3) == -5
assert [dis.stack_effect(dis.opmap["SETUP_CLEANUP"], 0, jump=jump) for jump in (None, False)] == [2, 0]
