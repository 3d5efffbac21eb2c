#include "engine/device/for_each.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace skiagram {

void for_each_range(const Device& cpu, std::uint64_t count,
                    const std::function<void(std::uint64_t, std::uint64_t)>& work) {
  using Range = tbb::blocked_range<std::uint64_t>;
  const auto run = [&] {
    tbb::parallel_for(Range(0, count), [&](const Range& r) { work(r.begin(), r.end()); });
  };
  if (cpu.threads > 0 && cpu.threads < tbb::this_task_arena::max_concurrency()) {
    tbb::task_arena(cpu.threads).execute(run);
  } else {
    run();
  }
}

}  // namespace skiagram
