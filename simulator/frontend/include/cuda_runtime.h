// The CUDA runtime's host API. Calls that differ only in their arguments share one `__ws_` external,
// whose first argument is the name that findings give the call. A wrapper passes an error on without
// testing it: once inlined, a test would count as the program reading the error.
#pragma once
#define CUDART_VERSION 13000
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDARTAPI
#define CUDART_CB

#include <warpsim/runtime/errors.h>
#include <warpsim/runtime/devices.h>
#include <warpsim/runtime/streams.h>
#include <warpsim/runtime/memory.h>
#include <warpsim/runtime/launches.h>
#include <warpsim/runtime/graphs.h>
#include <warpsim/runtime/removed.h>
