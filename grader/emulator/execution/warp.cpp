#include "emulator/execution/warp.hpp"

#include <algorithm>

#include "emulator/execution/block.hpp"
#include "emulator/execution/core.hpp"

namespace warplab::emulator {
namespace {

bool runs_before(const Path& path, const Path& other) {
  if (path.frame->depth != other.frame->depth) return path.frame->depth > other.frame->depth;
  return path.edge.rank < other.edge.rank;
}

// The waiting lanes that name the same members as `lane` does, if none of those is missing.
LaneMask complete_group(const Warp& warp, LaneMask waiting, unsigned lane) {
  const Lanes<LaneMask>& members = warp.exchange.members;
  const LaneMask group =
      waiting & lanes_where([&](unsigned other) { return members[other] == members[lane]; });
  return (members[lane] & warp.live & ~group) == 0 ? group : 0;
}

}  // namespace

[[gnu::noinline]] void add_path(Warp& warp, Frame& frame, LaneMask lanes, const Edge& edge) {
  for (Path& path : warp.paths) {
    if (path.state == Path::kReady && path.frame == &frame && path.edge.rank == edge.rank) {
      path.lanes |= lanes;
      return;
    }
  }
  warp.paths.push_back({&frame, lanes, edge});
}

void jump_by_table(Warp& warp, const Segment& segment) {
  const Instruction& instruction = warp.core->program->code[segment.end];
  if (warp.watched) warp.core->tell(Deciding{warp, instruction, instruction.in[0]});
  for_each_lane(warp.active, [&](unsigned lane) {
    const std::uint64_t choice = warp.value(instruction.in[0], lane);
    if (choice >= segment.targets.size())
      end_launch_with({Problem::kBadJump, warp, instruction, lane, choice});
    add_path(warp, *warp.frame, kLaneBit[lane], segment.targets[choice]);
  });
}

bool complete_collectives(Warp& warp, bool forced) {
  LaneMask waiting = 0;
  for (const Path& path : warp.paths) waiting |= path.state == Path::kAtCollective ? path.lanes : 0;
  LaneMask complete = forced ? waiting : 0;
  for_each_lane(waiting, [&](unsigned lane) {
    if (!has_lane(complete, lane)) complete |= complete_group(warp, waiting, lane);
  });
  if (complete == 0) return false;
  warp.exchange.present = complete;
  for (std::size_t i = warp.paths.size(); i-- > 0;) {
    const Path path = warp.paths[i];
    if (path.state != Path::kAtCollective || (path.lanes & complete) == 0) continue;
    warp.paths[i].lanes &= ~complete;
    if (warp.paths[i].lanes == 0) warp.paths.erase(warp.paths.begin() + i);
    warp.enter(*path.frame, path.lanes & complete);
    path.waits_at->execute(warp, *path.waits_at);
    warp.core->tell(CollectiveDone{warp, *path.waits_at});
    add_path(warp, *path.frame, warp.active, path.edge);
  }
  return true;
}

bool run_warp(Warp& warp) {
  const auto run = warp.core->program->run_path;
  if (!warp.started) start_kernel(warp);
  std::vector<Path>& paths = warp.paths;
  for (bool ran = false;; ran = true) {
    if (paths.size() == 1 && paths[0].state == Path::kReady) {
      const std::uint32_t segment = paths[0].edge.segment;
      warp.enter(*paths[0].frame, paths[0].lanes);
      paths.clear();
      run(warp, segment, UINT32_MAX);
      continue;
    }
    if (std::ranges::contains(paths, Path::kAtCollective, &Path::state))
      complete_collectives(warp, false);
    auto next = paths.end();
    for (auto path = paths.begin(); path != paths.end(); ++path) {
      if (path->state == Path::kReady && (next == paths.end() || runs_before(*path, *next)))
        next = path;
    }
    if (next == paths.end()) return ran;
    const Path chosen = *next;
    paths.erase(next);
    std::uint32_t rival_rank = UINT32_MAX;
    for (const Path& path : paths) {
      if (path.state != Path::kReady || path.frame != chosen.frame) continue;
      rival_rank = std::min(rival_rank, path.edge.rank);
    }
    warp.enter(*chosen.frame, chosen.lanes);
    run(warp, chosen.edge.segment, rival_rank);
  }
}

}  // namespace warplab::emulator
