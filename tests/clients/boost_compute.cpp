// Boost.Compute's algorithms against the standard library's. With an argument, it also runs one that has a defect.
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/max_element.hpp>
#include <boost/compute/algorithm/merge.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/unique.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

#include <algorithm>
#include <iostream>
#include <numeric>

namespace compute = boost::compute;

namespace {

void expect(const char* name, const std::vector<int>& expected, const compute::vector<int>& found) {
  std::vector<int> values(expected.size());
  compute::copy(found.begin(), found.begin() + std::ssize(values), values.begin());
  if (values != expected) throw std::runtime_error(name);
}

}  // namespace

int main(int count, char** /*words*/) try {
  std::vector<int> host(20'011);
  for (std::size_t i = 0; i < host.size(); ++i) host[i] = static_cast<int>(i * i % 1009) - 500;
  compute::vector<int> device(host.begin(), host.end());
  compute::vector<int> out(host.size());
  std::vector<int> expected(host.size());

  compute::reduce(device.begin(), device.end(), out.begin());
  expect("reduce", {std::reduce(host.begin(), host.end())}, out);
  out[0] = *compute::max_element(device.begin(), device.end());
  expect("max_element", {std::ranges::max(host)}, out);
  compute::exclusive_scan(device.begin(), device.end(), out.begin());
  std::exclusive_scan(host.begin(), host.end(), expected.begin(), 0);
  expect("exclusive_scan", expected, out);
  compute::copy_if(device.begin(), device.end(), out.begin(), compute::lambda::_1 > 7);
  expected.erase(std::ranges::copy_if(host, expected.begin(), [](int x) { return x > 7; }).out, expected.end());
  expect("copy_if", expected, out);
  compute::sort(device.begin(), device.end());
  std::ranges::sort(host);
  expect("sort", host, device);
  compute::unique(device.begin(), device.end());
  host.erase(std::unique(host.begin(), host.end()), host.end());
  expect("unique", host, device);
  if (count > 1) {
    const compute::vector<int> low{1, 2, 3, 4};
    const compute::vector<int> high{5, 6, 7, 8};
    compute::merge(low.begin(), low.end(), high.begin(), high.end(), out.begin());
    expect("merge", {1, 2, 3, 4, 5, 6, 7, 8}, out);
  }
  std::cout << "right\n";
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 3;
}
