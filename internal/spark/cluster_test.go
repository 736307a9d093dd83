//go:build spark && unix

package spark

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience is for a JVM on a machine that is busy with other things.
const patience = 4 * time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// await returns the first match of a pattern in a file that is being written.
func await(t *testing.T, path, pattern string) []string {
	t.Helper()
	var content []byte
	for start := time.Now(); time.Since(start) < patience; time.Sleep(50 * time.Millisecond) {
		content, _ = os.ReadFile(path) // which may not be there yet
		if match := regexp.MustCompile(pattern).FindStringSubmatch(string(content)); match != nil {
			return match
		}
	}
	t.Fatalf("%s never had %q:\n%s", path, pattern, content)
	return nil
}

// cluster is a master and two workers that listen only on 127.0.0.1, on ports
// that the system chooses.
type cluster struct {
	url string
	env []string
	// kill ends a worker and its executors, by the worker's name.
	kill map[string]func()
}

func startCluster(t *testing.T) *cluster {
	folder := t.TempDir()
	settings := "spark.ui.enabled false\nspark.master.rest.enabled false\nspark.driver.host 127.0.0.1\nspark.driver.bindAddress 127.0.0.1\n"
	must(t, os.WriteFile(filepath.Join(folder, "spark-defaults.conf"), []byte(settings), 0o600))
	c := &cluster{kill: map[string]func(){}, env: append(os.Environ(),
		"SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_HOSTNAME=127.0.0.1", "SPARK_CONF_DIR="+folder, "SPARK_LOCAL_DIRS="+folder,
		"JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.io.tmpdir="+folder)}
	start := func(name, class string, args ...string) string {
		log, err := os.Create(filepath.Join(folder, name+".log"))
		must(t, err)
		// The daemons' status pages cannot be switched off, so they get a port of the same kind.
		cmd := exec.Command("spark-class", append([]string{"org.apache.spark.deploy." + class, "--host", "127.0.0.1", "--port", "0", "--webui-port", "0"}, args...)...)
		cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = c.env, log, log, &syscall.SysProcAttr{Setpgid: true}
		must(t, cmd.Start())
		c.kill[name] = sync.OnceFunc(func() {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails if it has died already
			_ = cmd.Wait()                                      // reports the kill
		})
		t.Cleanup(c.kill[name])
		must(t, log.Close())
		return log.Name()
	}
	c.url = await(t, start("master", "master.Master"), `Starting Spark master at (spark://127\.0\.0\.1:\d+)\s`)[1]
	var logs []string
	for _, name := range []string{"worker1", "worker2"} {
		logs = append(logs, start(name, "worker.Worker", "--cores", "1", "--memory", "1g", "--work-dir", filepath.Join(folder, name), c.url))
	}
	for _, log := range logs {
		await(t, log, "Successfully registered with master")
	}
	return c
}
