// Package manual holds only tests, which keep the links of the README and the docs whole.
package manual
