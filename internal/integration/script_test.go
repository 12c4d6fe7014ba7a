//go:build integration

package integration

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/terrace/terrace/internal/servicetest"
)

func TestScriptRunsThreeNodes(t *testing.T) {
	t.Parallel()
	scratch, ports := t.TempDir(), servicetest.FreePorts(t, 10)
	cmd := command(t, "../../scripts/cluster")
	cmd.Env = append(cmd.Env, "TERRACE="+binary, "TMPDIR="+scratch, "PORTS="+strings.Join(ports, " "))
	// As a terminal does, the test sends Ctrl-C to the script's whole group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	script := launch(t, cmd)
	script.await(`(Ctrl-C)`)

	var pids []int
	for n := 1; n <= 3; n++ {
		pid, _ := strconv.Atoi(script.await(fmt.Sprintf(`node %d, process (\d+)`, n)))
		pids = append(pids, pid)
		conn := connect(t, script.await(fmt.Sprintf(`node %d, .* psql (\S+)`, n)))
		execute(t, conn, "CREATE TABLE IF NOT EXISTS t (n int); INSERT INTO t VALUES (1)")
		expect(t, conn, n, "SELECT count(*) FROM t")
	}

	if err := cmd.Cancel(); err != nil {
		t.Fatal(err)
	}
	<-script.exited
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 || !cmd.ProcessState.Success() {
		t.Errorf("%v, with %v left behind: %v", cmd.ProcessState, left, err)
	}
	for _, pid := range pids {
		if !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			t.Errorf("process %d still runs", pid)
		}
	}
	for _, port := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:"+port)
		if err != nil {
			t.Fatalf("a service still runs: %v", err)
		}
		listener.Close()
	}
}
