# Third-party code. All of it is private to the target that uses it.

find_package(Threads REQUIRED)
