// A C interface to the one Jolt world of a process, for `src/peers/jolt.rs`. Nothing is ever freed.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <vector>

namespace adapter {

using namespace JPH;

struct Pose {
    Float3 position;
    Float4 rotation;
};

struct BodyDef {
    uint32 motion;
    Pose pose;
    Float3 velocity;
    Float3 spin;
    float density;
    float friction;
};

constexpr ObjectLayer FIXED = 0;
constexpr ObjectLayer MOVING = 1;
// Jolt's own, which its shapes are built at.
constexpr float DENSITY = 1000.0f;

// Bodies that a joint links do not collide. A body's subgroup is its index.
struct JointFilter final : GroupFilter {
    std::vector<std::vector<uint32>> joined;

    bool CanCollide(const CollisionGroup &first, const CollisionGroup &second) const override {
        const std::vector<uint32> &others = joined[first.GetSubGroupID()];
        return std::find(others.begin(), others.end(), second.GetSubGroupID()) == others.end();
    }
};

struct World {
    World(int threads, uint32 capacity) : jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1) {
        pairs.EnableCollision(MOVING, FIXED);
        pairs.EnableCollision(MOVING, MOVING);
        layers.MapObjectToBroadPhaseLayer(FIXED, BroadPhaseLayer(FIXED));
        layers.MapObjectToBroadPhaseLayer(MOVING, BroadPhaseLayer(MOVING));
        const auto *trees = new ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
        system.Init(capacity, 0, 65536 + 8 * capacity, 65536 + 3 * capacity, layers, *trees, pairs);
    }

    TempAllocatorImpl memory{512 << 20};
    JobSystemThreadPool jobs;
    ObjectLayerPairFilterTable pairs{2};
    BroadPhaseLayerInterfaceTable layers{2, 2};
    PhysicsSystem system;
    Ref<JointFilter> filter = new JointFilter;
    std::vector<Body *> bodies;
};

Quat rotation(const Pose &pose) { return Quat(Vec4::sLoadFloat4(&pose.rotation)); }

// It is null if Jolt refuses the shape.
const Shape *keep(const ShapeSettings &settings) {
    const ShapeSettings::ShapeResult result = settings.Create();
    if (result.HasError()) {
        return nullptr;
    }
    result.Get()->AddRef();
    return result.Get();
}

// Jolt rounds a box's edges by 5 cm, which would leave nothing of a plank.
const Shape *box(Float3 size) {
    const Vec3 half = 0.5f * Vec3(size);
    return keep(BoxShapeSettings(half, std::min(cDefaultConvexRadius, 0.1f * half.ReduceMin())));
}

// The joint's frame in the world, as its first body carries it.
RMat44 frame_of(const World *world, uint32 body, const Pose &frame) {
    return world->bodies[body]->GetWorldTransform() * Mat44::sRotationTranslation(rotation(frame), Vec3(frame.position));
}

void join(World *world, uint32 first, uint32 second, const TwoBodyConstraintSettings &settings) {
    world->system.AddConstraint(settings.Create(*world->bodies[first], *world->bodies[second]));
    for (const auto &[own, other] : {std::pair(first, second), std::pair(second, first)}) {
        world->bodies[own]->SetCollisionGroup(CollisionGroup(world->filter, 0, own));
        world->filter->joined[own].push_back(other);
    }
}

extern "C" {

// `slop` is a share of the overlap that Jolt allows by default.
World *jolt_new(int threads, uint32 capacity, float gravity, bool sleep, float slop) {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    auto *world = new World(threads, capacity);
    PhysicsSettings settings;
    settings.mAllowSleeping = sleep;
    settings.mPenetrationSlop *= slop;
    world->system.SetPhysicsSettings(settings);
    world->system.SetGravity(Vec3(0.0f, -gravity, 0.0f));
    world->filter->joined.resize(capacity);
    return world;
}

const Shape *jolt_box(const Float3 *size) { return box(*size); }

const Shape *jolt_sphere(float radius) { return keep(SphereShapeSettings(radius)); }

const Shape *jolt_capsule(float radius, float length) { return keep(CapsuleShapeSettings(0.5f * length, radius)); }

const Shape *jolt_hull(const Float3 *points, size_t count) {
    return keep(ConvexHullShapeSettings(Array<Vec3>(points, points + count)));
}

const Shape *jolt_mesh(const Float3 *vertices, size_t vertex_count, const uint32 *indices, size_t index_count) {
    IndexedTriangleList triangles;
    for (size_t first = 0; first < index_count; first += 3) {
        triangles.emplace_back(indices[first], indices[first + 1], indices[first + 2]);
    }
    return keep(MeshShapeSettings(VertexList(vertices, vertices + vertex_count), triangles));
}

// Each box is its centre and then its size.
const Shape *jolt_boxes(const Float3 *boxes, size_t count) {
    StaticCompoundShapeSettings settings;
    for (size_t first = 0; first < count; first += 2) {
        settings.AddShape(Vec3(boxes[first]), Quat::sIdentity(), box(boxes[first + 1]));
    }
    return keep(settings);
}

void jolt_add_body(World *world, const Shape *shape, const BodyDef *def) {
    const auto motion = static_cast<EMotionType>(def->motion);
    const ObjectLayer layer = motion == EMotionType::Static ? FIXED : MOVING;
    BodyCreationSettings settings(shape, Vec3(def->pose.position), rotation(def->pose), motion, layer);
    settings.mLinearVelocity = Vec3(def->velocity);
    settings.mAngularVelocity = Vec3(def->spin);
    settings.mFriction = def->friction;
    settings.mLinearDamping = settings.mAngularDamping = 0.0f;
    if (motion == EMotionType::Dynamic) {
        settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = shape->GetMassProperties().mMass * def->density / DENSITY;
    }
    world->bodies.push_back(world->system.GetBodyInterfaceNoLock().CreateBody(settings));
}

void jolt_add_ball(World *world, uint32 first, uint32 second, const Pose *frame) {
    PointConstraintSettings settings;
    settings.mPoint1 = settings.mPoint2 = frame_of(world, first, *frame).GetTranslation();
    join(world, first, second, settings);
}

void jolt_add_socket(World *world, uint32 first, uint32 second, const Pose *frame, float swing, float twist) {
    const RMat44 placed = frame_of(world, first, *frame);
    SwingTwistConstraintSettings settings;
    settings.mPosition1 = settings.mPosition2 = placed.GetTranslation();
    settings.mTwistAxis1 = settings.mTwistAxis2 = placed.GetAxisX();
    settings.mPlaneAxis1 = settings.mPlaneAxis2 = placed.GetAxisY();
    settings.mNormalHalfConeAngle = settings.mPlaneHalfConeAngle = swing;
    settings.mTwistMinAngle = -twist;
    settings.mTwistMaxAngle = twist;
    join(world, first, second, settings);
}

// Limits of a half turn each way are none.
void jolt_add_hinge(World *world, uint32 first, uint32 second, const Pose *frame, float lower, float upper) {
    const RMat44 placed = frame_of(world, first, *frame);
    HingeConstraintSettings settings;
    settings.mPoint1 = settings.mPoint2 = placed.GetTranslation();
    settings.mHingeAxis1 = settings.mHingeAxis2 = placed.GetAxisX();
    settings.mNormalAxis1 = settings.mNormalAxis2 = placed.GetAxisY();
    settings.mLimitsMin = lower;
    settings.mLimitsMax = upper;
    join(world, first, second, settings);
}

// Adds all the bodies at once, which gives the best tree.
void jolt_start(World *world) {
    std::vector<BodyID> ids(world->bodies.size());
    std::transform(world->bodies.begin(), world->bodies.end(), ids.begin(), [](Body *body) { return body->GetID(); });
    BodyInterface &bodies = world->system.GetBodyInterfaceNoLock();
    const int count = static_cast<int>(ids.size());
    bodies.AddBodiesFinalize(ids.data(), count, bodies.AddBodiesPrepare(ids.data(), count), EActivation::Activate);
    world->system.OptimizeBroadPhase();
}

// Returns whether it had room for every pair and contact.
bool jolt_step(World *world, float time, int steps) {
    return world->system.Update(time, steps, &world->memory, &world->jobs) == EPhysicsUpdateError::None;
}

void jolt_pose(const World *world, size_t body, Pose *pose) {
    world->bodies[body]->GetPosition().StoreFloat3(&pose->position);
    world->bodies[body]->GetRotation().GetXYZW().StoreFloat4(&pose->rotation);
}

uint32 jolt_awake_bodies(const World *world) { return world->system.GetNumActiveBodies(EBodyType::RigidBody); }
}

} // namespace adapter
