// warpsim's stand-in for CUB. It gives CUB's results by simpler algorithms, so its counts are not CUB's.
#pragma once
// The real header brings these in, and programs rely on it.
#include <chrono>
#include <iostream>
#include <warpsim/cub/reduce.h>
#include <warpsim/cub/scan.h>
#include <warpsim/cub/movement.h>
#include <warpsim/cub/sort.h>
#include <warpsim/cub/neighbours.h>
#include <warpsim/cub/device_reduce.h>
#include <warpsim/cub/device_select.h>
#include <warpsim/cub/device_sort.h>
#include <warpsim/thrust/iterators.h>
