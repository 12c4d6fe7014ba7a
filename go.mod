module github.com/terrace/terrace

go 1.26.0
