package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/blob/s3"
	"github.com/terrace/terrace/internal/meta/etcd"
	"github.com/terrace/terrace/internal/metrics"
	"github.com/terrace/terrace/internal/storage"
)

const (
	etcdUserVariable     = "TERRACE_ETCD_USER"
	etcdPasswordVariable = "TERRACE_ETCD_PASSWORD"
)

var sharedNames = []string{"etcd", "store", "etcd-ca", "etcd-cert", "etcd-key"}

// sharedFlags say where a cluster keeps its data.
type sharedFlags struct {
	etcd  etcd.Config
	store string
}

func (f *sharedFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&f.etcd.Endpoints, "etcd", nil, "`endpoints` of the cluster's etcd, with commas between them")
	flags.StringVar(&f.store, "store", "", "the cluster's files, as `s3://BUCKET/PREFIX`")
	flags.StringVar(&f.etcd.CAFile, "etcd-ca", "", "PEM `file` of the authority that signed etcd's certificate")
	flags.StringVar(&f.etcd.CertFile, "etcd-cert", "", "PEM `file` of a client certificate for etcd")
	flags.StringVar(&f.etcd.KeyFile, "etcd-key", "", "PEM `file` of that certificate's key")
	command.MarkFlagsRequiredTogether("etcd-cert", "etcd-key")
}

// anyGiven reports whether one of some flags is there, even if it is empty. An unset
// variable in a script must not turn a node into a single machine.
func anyGiven(command *cobra.Command, names ...string) bool {
	return slices.ContainsFunc(names, command.Flags().Changed)
}

func (f *sharedFlags) given(command *cobra.Command) bool {
	return anyGiven(command, sharedNames...)
}

func (f *sharedFlags) check() error {
	switch {
	case len(f.etcd.Endpoints) == 0 || slices.Contains(f.etcd.Endpoints, ""):
		return errors.New("a cluster needs --etcd HOST:PORT, or several with commas between them")
	case f.store == "":
		return errors.New("a cluster needs --store s3://BUCKET/PREFIX")
	}
	f.etcd.User, f.etcd.Password = os.Getenv(etcdUserVariable), os.Getenv(etcdPasswordVariable)
	if (f.etcd.User == "") != (f.etcd.Password == "") {
		return errors.New("set both " + etcdUserVariable + " and " + etcdPasswordVariable + ", or neither")
	}
	return nil
}

// shared is the open store of a cluster.
type shared struct {
	files *s3.Bucket
	meta  *etcd.Store
}

// open needs flags that have been checked. The caller closes the result's meta.
func (f *sharedFlags) open(ctx context.Context) (s shared, err error) {
	if s.files, err = s3.Connect(ctx, f.store); err != nil {
		return shared{}, err
	}
	f.etcd.Name = s.files.String()
	if s.meta, err = etcd.Open(f.etcd); err != nil {
		return shared{}, err
	}
	// Preparing the bucket writes to it.
	if err = s.meta.View(storage.CheckFormat); err == nil {
		err = s.files.Prepare(ctx)
	}
	if err != nil {
		return shared{}, cmp.Or(err, s.meta.Close())
	}
	return s, nil
}

func (s shared) report(m *metrics.Registry) {
	stats := s.files.Stats
	for kind := range stats().Requests {
		m.CounterOf(kind, "s3_requests_total", "Requests to S3, retries included.", func() float64 { return float64(stats().Requests[kind]) })
	}
	m.Counter("s3_sent_bytes_total", "Bytes of the bodies sent to S3.", func() float64 { return float64(stats().Sent) })
	m.Counter("s3_received_bytes_total", "Bytes of the bodies received from S3.", func() float64 { return float64(stats().Received) })
}
