package main

//go:generate -command family go run . -pkg kernel -family
//go:generate family compare -out ../compare_amd64.s -stubs ../compare_amd64.go
//go:generate family member -out ../member_amd64.s -stubs ../member_amd64.go
//go:generate family mask -out ../mask_amd64.s -stubs ../mask_amd64.go
//go:generate family compress -out ../compress_amd64.s -stubs ../compress_amd64.go
//go:generate family reduce -out ../reduce_amd64.s -stubs ../reduce_amd64.go
//go:generate family arithmetic -out ../arithmetic_amd64.s -stubs ../arithmetic_amd64.go
//go:generate family hash -out ../hash_amd64.s -stubs ../hash_amd64.go
//go:generate family find -out ../find_amd64.s -stubs ../find_amd64.go
//go:generate family text -out ../text_amd64.s -stubs ../text_amd64.go
//go:generate go run . -pkg precise -family precise -out ../precise/twins_amd64.s -stubs ../precise/twins_amd64.go
