// The types in which Python asks and the kernel answers. See _kernel.pyi.
#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "bind/call.hpp"

namespace rulepath {
namespace {

using namespace nb::literals;
using Pickled = std::tuple<Status, double, Cell, std::vector<MoveIndex>, size_t>;

// nanobind's own conversion to a vector aborts when memory runs out.
std::vector<Cell> as_cells(nb::handle given) {
  if (!nb::isinstance<nb::list>(given)) {
    const auto array = nb::cast<nb::ndarray<const Cell, nb::ndim<1>, nb::c_contig>>(given);
    return {array.data(), array.data() + array.size()};
  }
  const auto numbers = nb::borrow<nb::list>(given);
  std::vector<Cell> cells;
  cells.reserve(numbers.size());
  for (const nb::handle number : numbers) cells.push_back(nb::cast<Cell>(number));
  return cells;
}

void init_query(Query* self, nb::handle starts, GoalKind goal_kind, nb::handle goals) {
  Query query;
  query.starts = as_cells(starts);
  query.goal_kind = goal_kind;
  query.goals = as_cells(goals);
  new (self) Query(std::move(query));
}

void avoid(Query& self, nb::handle cells, const nb::bytes& barriers) {
  if (barriers.size() != self.barriers.size()) throw std::invalid_argument("256 codes are needed");
  std::memcpy(self.barriers.data(), barriers.data(), barriers.size());
  self.avoid = as_cells(cells);
  if (!std::ranges::is_sorted(self.avoid)) std::ranges::sort(self.avoid);
  self.avoid.erase(std::unique(self.avoid.begin(), self.avoid.end()), self.avoid.end());
}

// -1 unless `cell` is a tuple or list of ints that is on the grid.
int64_t plain_index(nb::handle cell, const std::vector<int64_t>& shape) {
  if (!PyTuple_CheckExact(cell.ptr()) && !PyList_CheckExact(cell.ptr())) return -1;
  if (static_cast<size_t>(PySequence_Fast_GET_SIZE(cell.ptr())) != shape.size()) return -1;
  PyObject** numbers = PySequence_Fast_ITEMS(cell.ptr());
  int64_t index = 0;
  for (const int64_t size : shape) {
    int overflow;
    PyObject* const number = *numbers++;
    const int64_t at = PyLong_CheckExact(number) ? PyLong_AsLongAndOverflow(number, &overflow) : -1;
    if (at < 0 || at >= size) return -1;
    index = index * size + at;
  }
  return index;
}

nb::object plain_indices(const nb::list& cells, const std::vector<int64_t>& shape) {
  nb::list indices;
  for (const nb::handle cell : cells) {
    const int64_t index = plain_index(cell, shape);
    if (index < 0) return nb::none();
    indices.append(index);
  }
  return indices;
}

}  // namespace

void bind_queries(nb::module_& module) {
  nb::enum_<GoalKind>(module, "GoalKind")
      .value("CELLS", GoalKind::kCells)
      .value("ANYWHERE", GoalKind::kAnywhere)
      .value("OUTSIDE", GoalKind::kOffTheMap)
      .value("NOTHING", GoalKind::kNone);
  nb::enum_<Status>(module, "Status")
      .value("FOUND", Status::kFound)
      .value("EXHAUSTED", Status::kExhausted)
      .value("GAVE_UP", Status::kGaveUp)
      .value("OUT_OF_TIME", Status::kOutOfTime)
      .value("OUT_OF_MEMORY", Status::kOutOfMemory);

  nb::class_<Query>(module, "CompiledQuery")
      .def("__init__", init_query, "starts"_a, "goal_kind"_a, "goals"_a)
      .def("avoid", avoid)
      .def_rw("start_costs", &Query::start_costs)
      .def_rw("goal_costs", &Query::goal_costs)
      .def_rw("tick", &Query::tick)
      .def_rw("mode", &Query::mode)
      .def_rw("amounts", &Query::amounts)
      .def_rw("field_has_costs", &Query::field_has_costs)
      .def_rw("field_has_all_cells", &Query::field_has_all_cells)
      .def_rw("any_mode", &Query::any_mode);

  module.def("plain_indices", plain_indices);

  nb::class_<Options>(module, "Options")
      .def(nb::init<>())
      .def_rw("prune", &Options::prune)
      .def_rw("cheapest_only", &Options::cheapest_only)
      .def_rw("put_off_waits", &Options::put_off_waits)
      .def_rw("closing_only", &Options::closing_only)
      .def_rw("earns_states", &Options::earns_states)
      .def_rw("may_finish", &Options::may_finish);

  nb::class_<Outcome>(module, "Outcome")
      .def(nb::init<>())
      .def_rw("status", &Outcome::status)
      .def_rw("cost", &Outcome::cost)
      .def_rw("start", &Outcome::start)
      .def_rw("states", &Outcome::states)
      .def_ro("cells", &Outcome::cells)
      .def_prop_rw(
          "moves",
          [](const Outcome& self) { return nb::bytes(self.moves.data(), self.moves.size()); },
          [](Outcome& self, const nb::bytes& moves) {
            const auto* const first = static_cast<const MoveIndex*>(moves.data());
            self.moves.assign(first, first + moves.size());
          })
      .def("__getstate__",
           [](const Outcome& self) {
             return Pickled(self.status, self.cost, self.start, self.moves, self.states);
           })
      .def("__setstate__", [](Outcome* self, const Pickled& fields) {
        const auto& [status, cost, start, moves, states] = fields;
        new (self) Outcome{status, cost, start, moves, states};
      });
}

}  // namespace rulepath
