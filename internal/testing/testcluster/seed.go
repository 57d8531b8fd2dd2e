package testcluster

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"path"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// One etcd transaction may have at most 128 operations and 1.5 MiB.
const (
	seedObjects = 128
	seedBytes   = 256 << 10
)

type etcdPut struct {
	Put struct {
		Key   []byte `json:"key"`
		Value []byte `json:"value"`
	} `json:"requestPut"`
}

// Seed writes ConfigMaps, Secrets, Pods and Deployments directly into etcd, which is many times faster than creating them
// through the API server. Their creation time is a year ago. They are not validated, and they keep the managedFields that
// they are given.
func (c *Cluster) Seed(ctx context.Context, objects iter.Seq[client.Object]) error {
	var batch []etcdPut
	size, created := 0, metav1.NewTime(time.Now().AddDate(-1, 0, 0))
	encoder := protobuf.NewSerializer(c.Client.Scheme(), c.Client.Scheme())
	for obj := range objects {
		kind, err := c.Client.GroupVersionKindFor(obj)
		if err != nil {
			return err
		}
		obj.GetObjectKind().SetGroupVersionKind(kind)
		obj.SetUID(uuid.NewUUID())
		obj.SetCreationTimestamp(created)
		var op etcdPut
		op.Put.Key = []byte(path.Join("/registry", strings.ToLower(kind.Kind)+"s", obj.GetNamespace(), obj.GetName()))
		if op.Put.Value, err = runtime.Encode(encoder, obj); err != nil {
			return err
		}
		if batch, size = append(batch, op), size+len(op.Put.Value); len(batch) == seedObjects || size >= seedBytes {
			if err := c.commit(ctx, batch); err != nil {
				return err
			}
			batch, size = nil, 0
		}
	}
	return c.commit(ctx, batch)
}

func (c *Cluster) commit(ctx context.Context, batch []etcdPut) error {
	body, err := json.Marshal(map[string][]etcdPut{"success": batch})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.env.ControlPlane.Etcd.URL.JoinPath("v3/kv/txn").String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("etcd answered %s: %s", response.Status, answer)
	}
	return err
}
