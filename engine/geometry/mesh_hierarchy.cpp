#include "engine/geometry/mesh_hierarchy.hpp"

#include <embree4/rtcore.h>

#include <algorithm>
#include <array>
#include <memory>

namespace skiagram {
namespace {

constexpr unsigned kMostInLeaf = 4;

struct BuiltNode {
  std::array<const BuiltNode*, 2> children{};
  std::array<std::uint32_t, kMostInLeaf> triangles{};
  std::size_t count = 0;
};

BuiltNode* new_node(RTCThreadLocalAllocator memory) {
  return new (rtcThreadLocalAlloc(memory, sizeof(BuiltNode), alignof(BuiltNode))) BuiltNode;
}

Bounds bounds_of(const Triangle& triangle) {
  Bounds bounds;
  for (const Vec3f corner : {triangle.a, triangle.b, triangle.c})
    bounds.include({corner.as<double>(), corner.as<double>()});
  return bounds;
}

Bounds flatten(const BuiltNode& node, const std::vector<Triangle>& triangles, MeshHierarchy& flat) {
  const std::size_t number = flat.nodes.size();
  flat.nodes.emplace_back();
  const std::size_t leaf = node.count > 0 ? flat.order.size() << MeshNode::kCountBits | node.count : 0;
  Bounds bounds;
  for (std::size_t i = 0; i < node.count; ++i)
    bounds.include(bounds_of(triangles[flat.order.emplace_back(node.triangles.at(i))]));
  for (const BuiltNode* child : node.children) {
    if (child != nullptr) bounds.include(flatten(*child, triangles, flat));
  }
  flat.nodes[number] = {bounds.low.as<float>(), static_cast<std::uint32_t>(flat.nodes.size()),
                        bounds.high.as<float>(), static_cast<std::uint32_t>(leaf)};
  return bounds;
}

}  // namespace

MeshHierarchy build_hierarchy(const std::vector<Triangle>& triangles) {
  std::vector<RTCBuildPrimitive> boxes;
  boxes.reserve(triangles.size());
  for (const Triangle& triangle : triangles) {
    const Vec3f low = bounds_of(triangle).low.as<float>();
    const Vec3f high = bounds_of(triangle).high.as<float>();
    boxes.push_back({low.x, low.y, low.z, 0, high.x, high.y, high.z, static_cast<unsigned>(boxes.size())});
  }
  const std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device(rtcNewDevice(nullptr),
                                                                         rtcReleaseDevice);
  const std::unique_ptr<RTCBVHTy, decltype(&rtcReleaseBVH)> memory(rtcNewBVH(device.get()), rtcReleaseBVH);
  RTCBuildArguments job = rtcDefaultBuildArguments();
  job.bvh = memory.get();
  job.maxDepth = 128;
  job.maxLeafSize = kMostInLeaf;
  job.primitives = boxes.data();
  job.primitiveCount = job.primitiveArrayCapacity = boxes.size();
  job.createNode = [](RTCThreadLocalAllocator from, unsigned /*children*/, void* /*user*/) -> void* {
    return new_node(from);
  };
  job.setNodeBounds = [](void* /*node*/, const RTCBounds** /*bounds*/, unsigned /*count*/, void* /*user*/) {};
  job.setNodeChildren = [](void* node, void** children, unsigned count, void* /*user*/) {
    for (unsigned i = 0; i < count; ++i)
      static_cast<BuiltNode*>(node)->children.at(i) = static_cast<const BuiltNode*>(children[i]);
  };
  job.createLeaf = [](RTCThreadLocalAllocator from, const RTCBuildPrimitive* held, std::size_t count,
                      void* /*user*/) -> void* {
    BuiltNode* node = new_node(from);
    for (; node->count < count; ++node->count) node->triangles.at(node->count) = held[node->count].primID;
    return node;
  };
  const auto* root = static_cast<const BuiltNode*>(rtcBuildBVH(&job));
  if (root == nullptr) throw std::bad_alloc();
  MeshHierarchy flat;
  flatten(*root, triangles, flat);
  return flat;
}

}  // namespace skiagram
