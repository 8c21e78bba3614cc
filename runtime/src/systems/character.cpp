#include <animkiln/character.h>

namespace animkiln {

const Model* model_of(const World& /*world*/, Entity /*entity*/) { return nullptr; }

std::span<const Matrix> joint_matrices(const World& /*world*/, Entity /*entity*/) { return {}; }

}  // namespace animkiln
