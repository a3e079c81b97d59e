#define BOOST_TEST_MODULE simgpu
#include <boost/test/unit_test.hpp>
