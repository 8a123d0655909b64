! SPDX-License-Identifier: GPL-2.0
! The array is passed as a descriptor, which is no atom.
module sim
  type atom
    real(8) :: x, y, mass
  end type
contains
  subroutine weigh(a, n)
    type(atom) :: a(:)
    integer, value :: n
    a(n)%mass = 1
  end subroutine
end module
