package mirprint_test

import (
	"log"
	"os"

	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// A round trip keeps the author's numbers, and adds no header key.
func ExamplePrint() {
	const source = "name: f\nbody: |\n  bb.3:\n    %7:gr32   =   MOV32ri 1\n    RET64\n"
	m, err := mirparse.Parse("f.mir", []byte(source), mirparse.Options{Target: targets.Spec{Triple: "x86_64"}})
	if err == nil {
		err = mirprint.Print(os.Stdout, m, mirprint.AsWritten)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// ---
	// name:            f
	// body:             |
	//   bb.3:
	//     %7:gr32 = MOV32ri 1
	//     RET64
	// ...
}
