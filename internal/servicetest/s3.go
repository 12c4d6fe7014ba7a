package servicetest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// Bucket is the bucket that an S3 starts with.
const Bucket = "terrace"

const (
	region    = "us-east-1"
	accessKey = "test"
	secretKey = "test-only"

	identities = `{"identities": [{"name": "test", "actions": ["Admin"],
		"credentials": [{"accessKey": "` + accessKey + `", "secretKey": "` + secretKey + `"}]}]}`
)

// S3 is a SeaweedFS. It takes 15 seconds to start, so tests share one, with a prefix each.
type S3 struct {
	*Process
	// Address is the HOST:PORT for clients, without TLS.
	Address string
	// Client reaches the service directly, and tries each request once.
	Client *s3.Client
}

// StartS3 starts a SeaweedFS and waits until Bucket takes objects.
func StartS3(t testing.TB) *S3 {
	t.Helper()
	dir, ports := t.TempDir(), FreePorts(t, 8)
	check(t, os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600))
	args := []string{"weed", "-logtostderr", "server", "-s3", "-dir=" + dir, "-ip=" + host, "-ip.bind=" + host,
		"-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=1024", "-volume.max=64", "-volume.minFreeSpace=0",
		"-s3.config=s3.json", "-s3.iam=false", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"}
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		port, grpc := ports[2*i], ports[2*i+1]
		args = append(args, "-"+part+".port="+port, "-"+part+".port.grpc="+grpc)
		// No flag moves this socket.
		t.Cleanup(func() { _ = os.Remove("/tmp/seaweedfs-" + part + "-grpc-" + grpc + ".sock") })
	}
	s := &S3{Address: host + ":" + ports[0]}
	s.Client = s3.New(s3.Options{
		BaseEndpoint: aws.String("http://" + s.Address), Region: region, Retryer: aws.NopRetryer{},
		Credentials: credentials.NewStaticCredentialsProvider(accessKey, secretKey, ""),
	})
	// One volume is enough, and making more would hold up the first writes.
	s.Process = startProcess(t, dir, s.probe, []string{"WEED_MASTER_VOLUME_GROWTH_COPY_1=1"}, args...)
	return s
}

func (s *S3) probe(ctx context.Context) error {
	_, err := s.Client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: aws.String(Bucket)})
	_, exists := errors.AsType[*types.BucketAlreadyExists](err)
	_, owned := errors.AsType[*types.BucketAlreadyOwnedByYou](err)
	if err != nil && !exists && !owned {
		return err
	}
	// The first put makes a volume, and from then on puts wait out the master's warm-up.
	for range 2 {
		if _, err := s.Client.PutObject(ctx, &s3.PutObjectInput{Bucket: aws.String(Bucket), Key: aws.String("ready"), Body: strings.NewReader("yes")}); err != nil {
			return err
		}
	}
	return nil
}

// Keys returns the names of the objects in Bucket that begin with prefix, in order.
func (s *S3) Keys(t testing.TB, prefix string) (keys []string) {
	t.Helper()
	for pages := s3.NewListObjectsV2Paginator(s.Client, &s3.ListObjectsV2Input{Bucket: aws.String(Bucket), Prefix: &prefix}); pages.HasMorePages(); {
		page, err := pages.NextPage(t.Context())
		check(t, err)
		for _, object := range page.Contents {
			keys = append(keys, *object.Key)
		}
	}
	return keys
}

// AWSEnv returns the variables, as NAME=VALUE, that send a process's S3 requests to address:
// an S3's, a Proxy's or a mock's. With them the client looks nowhere else for keys or settings.
func AWSEnv(address string) []string {
	return []string{
		"AWS_ENDPOINT_URL=http://" + address, "AWS_ENDPOINT_URL_S3=http://" + address, "AWS_REGION=" + region,
		"AWS_ACCESS_KEY_ID=" + accessKey, "AWS_SECRET_ACCESS_KEY=" + secretKey, "AWS_SESSION_TOKEN=",
		"AWS_PROFILE=", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"AWS_EC2_METADATA_DISABLED=true",
	}
}

// SetAWSEnv gives the test's own process the variables of AWSEnv.
func SetAWSEnv(t testing.TB, address string) {
	for _, variable := range AWSEnv(address) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}
