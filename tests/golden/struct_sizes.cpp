// `flatc --conform` does not notice a struct that grows, and a released one never may.
#include "schemas/blend_generated.h"
#include "schemas/bundle_generated.h"
#include "schemas/clip_generated.h"
#include "schemas/common_generated.h"
#include "schemas/curve_generated.h"
#include "schemas/model_generated.h"
#include "schemas/particles_generated.h"
#include "schemas/scene_generated.h"
#include "schemas/spline_generated.h"

namespace animkiln::schema {

static_assert(sizeof(Vec2) == 8);
static_assert(sizeof(Vec3) == 12);
static_assert(sizeof(Quat) == 16);
static_assert(sizeof(Color) == 16);
static_assert(sizeof(Transform) == 40);
static_assert(sizeof(Matrix) == 48);
static_assert(sizeof(Stamp) == 16);
static_assert(sizeof(Entry) == 24);
static_assert(sizeof(Block) == 16);
static_assert(sizeof(Activity) == 48);
static_assert(sizeof(RootKey) == 12);
static_assert(sizeof(FloatKey) == 8);
static_assert(sizeof(SpringBone) == 52);
static_assert(sizeof(SpringCollider) == 36);
static_assert(sizeof(BlendNode) == 24);
static_assert(sizeof(Ease) == 20);
static_assert(sizeof(Value) == 20);
static_assert(sizeof(FloatRange) == 8);
static_assert(sizeof(TimeRange) == 16);
static_assert(sizeof(ColorRange) == 32);
static_assert(sizeof(EmitterShape) == 28);
static_assert(sizeof(SceneGround) == 16);
static_assert(sizeof(SplineStation) == 28);

}  // namespace animkiln::schema
