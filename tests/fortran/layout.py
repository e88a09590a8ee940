"""Writes a C and a Fortran file into a folder. Together they compare each struct and constant in the two languages."""

import sys
from pathlib import Path

from c_api import read_api

api = read_api()
# What it is, and its value in C and in Fortran.
facts = [(name, name, f"real({name}, c_double)") for name in [*api.integers, *api.reals]]
for struct, members in api.structs.items():
    it = f"the_{struct}"
    facts.append((struct, f"sizeof({struct})", f"bytes(c_sizeof({it}))"))
    if members[0].name == "size":
        facts.append((f"{struct}'s default size", f"sizeof({struct})", f"bytes({it}%size)"))
    for name in (member.name for member in members):
        facts.append((f"{struct}%{name}", f"offsetof({struct}, {name})", f"gap(c_loc({it}), &\nc_loc({it}%{name}))"))
        facts.append((f"{struct}%{name}'s size", f"sizeof((({struct}*)0)->{name})", f"bytes(c_sizeof({it}%{name}))"))

includes = "".join(f"#include <gabbro/{header}>\n" for header in api.headers)
values = ",\n".join(in_c for _, in_c, _ in facts)
variables = "\n".join(f"type({struct}), target :: the_{struct}" for struct in api.structs)
checks = "\n".join(f'call expect(in_c({i}) == &\n{value}, &\n"{what}")' for i, (what, _, value) in enumerate(facts))
links = "\n".join(f"call linked(c_funloc({function.name}))" for function in api.functions)

folder = Path(sys.argv[1])
(folder / "layout_in_c.c").write_text(f"""{includes}
static const double values[] = {{{values}}};
double in_c(int index) {{ return values[index]; }}
""")
(folder / "layout.f90").write_text(f"""program layout
use, intrinsic :: iso_c_binding
use checks
use gabbro_c
implicit none
interface
  real(c_double) function in_c(index) bind(c)
    import
    integer(c_int), value :: index
  end function
end interface
{variables}
{checks}
{links}
if (failures > 0) error stop 1
print '(a)', '{len(facts)} values agree, and {len(api.functions)} functions link'
contains
real(c_double) function bytes(count)
  integer(c_size_t), intent(in) :: count
  bytes = real(count, c_double)
end function
real(c_double) function gap(first, second)
  type(c_ptr), intent(in) :: first, second
  gap = real(transfer(second, 0_c_intptr_t) - transfer(first, 0_c_intptr_t), c_double)
end function
subroutine linked(address)
  type(c_funptr), value :: address
  call expect(c_associated(address), 'a function')
end subroutine
end program
""")
