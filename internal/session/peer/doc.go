// Package peer owns the messages that sessions exchange with other nodes.
package peer
