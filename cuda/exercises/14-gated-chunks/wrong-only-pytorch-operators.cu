#include <torch/extension.h>

torch::Tensor reglu(torch::Tensor gate, torch::Tensor up) {
    TORCH_CHECK(gate.sizes() == up.sizes());
    return (torch::relu(gate) * up).contiguous();
}
