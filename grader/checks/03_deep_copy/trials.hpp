// Thousands of factors, for the checks and the benchmarks.
#pragma once

#include "harness/checks.hpp"
#include "walk.hpp"

// Looks at every `every`-th of the uploaded factors from `first` on, and keeps one graph to draw.
inline void expect_uploaded(Device& device, Address uploaded, const HostFactors& host,
                            const std::vector<FactorValue>& wanted, std::size_t first = 0,
                            std::size_t every = 1) {
  FactorWalk walk(device, device.student_allocations(), host.regions());
  Verdict& verdict = device.verdict();
  for (std::size_t i = first; i < wanted.size(); i += every) {
    try {
      walk.expect_factor(uploaded + i * sizeof(Factor), wanted[i],
                         wanted.size() == 1 ? "factor" : fmt::format("factors[{}]", i));
    } catch (const CaseFailure&) {
      if (verdict.failures.empty()) verdict.pointers = walk.graph();
      throw;
    }
    if (!verdict.pointers) verdict.pointers = walk.graph();
  }
}

inline Step upload_step(const Region& object) {
  return {.kind = Step::Kind::kUpload, .arguments = {object.address, object.bytes}};
}

inline Trial arena_trial(Device& device, std::size_t count) {
  const std::vector<FactorShape> shapes = random_shapes(device.random(), count);
  const auto values =
      std::make_shared<std::vector<FactorValue>>(random_factors(device.random(), shapes));
  const auto host = std::make_shared<HostFactors>(device, *values);
  // As in any real program, something else is on the card. Otherwise each timed call would also
  // pay for the driver's first pool of memory, which costs more than the upload.
  device.bare<char>("resident", 1);
  return {.description = with_commas(count) + " factors",
          .clock = Clock::kWall,
          .submission = STUDENT(upload_factors)(host->root(), count),
          .baseline =
              [=] {
                Steps steps;
                for (const Region& object : host->objects()) steps.push_back(upload_step(object));
                return steps;
              },
          .limit =
              [=, &device] {
                std::size_t bytes = 0;
                for (const Region& object : host->objects()) bytes += object.bytes;
                const auto bulk = device.input("bulk", std::vector<char>(bytes), {.host = true});
                return Limit{"one bulk transfer", {{upload_step({bulk.address, bytes})}}};
              },
          .refresh =
              [=, &device] {
                *values = random_factors(device.random(), shapes);
                host->store(device, *values);
              },
          .verify =
              [=](Device& device, const Activity& activity) {
                const std::size_t every =
                    device.scrutiny == Scrutiny::kEveryElement ? 1 : count / 200 + 1;
                expect_uploaded(device, activity.returned, *host, *values,
                                device.random().between(0, every - 1), every);
                device.run(STUDENT(free_factors)(Buffer<Factor>{activity.returned}, count));
              }};
}
