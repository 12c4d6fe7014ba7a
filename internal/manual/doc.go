// Package manual holds only tests, which keep the links of the README and the docs
// whole, and their examples true.
package manual
