#include <set>

#include "emulator/program/passes.hpp"

namespace warplab::emulator {

void find_loop_tests(Program& program, Function& function, std::size_t registers) {
  const DataFlow data(program, function, registers);
  const auto goes_back = [](const Segment& segment) {
    return segment.control == Control::kBranch && segment.targets[0].backward;
  };
  std::vector<Operand> predicates;
  for (const Segment& segment : program.segments_of(function)) {
    // The test may also skip a branch that always goes back.
    if (segment.control == Control::kBranch && program.code[segment.end].guard &&
        (goes_back(segment) || goes_back(program.segments[segment.next.segment]))) {
      predicates.push_back(program.code[segment.end].guard);
    }
  }
  std::set<const Instruction*> seen;
  while (!predicates.empty()) {
    const Operand predicate = predicates.back();
    predicates.pop_back();
    if (!predicate.is_register()) continue;
    for (const Instruction* writer : data.writers(predicate)) {
      if (!seen.insert(writer).second) continue;
      if (writer->compared.bytes >= 4) {
        function.loop_tests.push_back({{writer->in[0], writer->in[1]}, writer->compared});
      } else if (writer->flow == Flow::kBoth || writer->flow == Flow::kEither) {
        predicates.insert(predicates.end(), {writer->in[0], writer->in[1]});
      }
    }
  }
}

}  // namespace warplab::emulator
