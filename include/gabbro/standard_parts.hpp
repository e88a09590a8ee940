// std::function, std::min and std::max. With libstdc++, the rest of their two standard headers would add a tenth to
// the time that a small program takes to compile.
#pragma once

#include <version>

#if defined(__GLIBCXX__) && __has_include(<bits/std_function.h>) && __has_include(<bits/stl_algobase.h>)
#include <bits/std_function.h>
#include <bits/stl_algobase.h>
#else
#include <algorithm>
#include <functional>
#endif
