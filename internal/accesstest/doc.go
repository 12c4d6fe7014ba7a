// Package accesstest holds only tests: the table of who may do what, tried by every
// role through every door.
package accesstest
