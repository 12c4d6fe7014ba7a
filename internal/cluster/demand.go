package cluster

import (
	"context"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/tenant/quota"
)

// shareQuotas tells the other nodes what this one wants of each quota, in rounds.
// Without demand it sends nothing, and what they last heard runs out.
func (n *Node) shareQuotas() {
	for pause(n.ctx, nil, quota.RoundEvery) == nil {
		self := n.Self().ID
		others := slices.DeleteFunc(slices.Clone(n.Members()), func(m Member) bool { return m.ID == self })
		n.config.Brokers.SetLive(len(others) + 1)
		demand := &Demand{Node: self}
		for key, rate := range n.config.Brokers.Round() {
			demand.Quotas = append(demand.Quotas, &Demand_Quota{Database: key.Database, Level: string(key.Level), Id: key.ID, Rate: rate})
		}
		if len(demand.Quotas) > 0 {
			for _, m := range others {
				n.start(func() { n.want(m, demand) })
			}
		}
	}
}

// want does not repeat a lost call, since the next round replaces it.
func (n *Node) want(m Member, demand *Demand) {
	ctx, cancel := context.WithTimeout(n.ctx, time.Second)
	defer cancel()
	_, _ = NewBrokerClient(n.Dial(m)).Want(ctx, demand)
}

type brokerServer struct {
	UnimplementedBrokerServer
	brokers *quota.Brokers
}

func (b brokerServer) Want(_ context.Context, sent *Demand) (*Heard, error) {
	demand := make(quota.Demand, len(sent.Quotas))
	for _, q := range sent.Quotas {
		demand[quota.Key{Database: q.Database, Level: quota.Level(q.Level), ID: q.Id}] = q.Rate
	}
	b.brokers.Hear(sent.Node, demand)
	return &Heard{}, nil
}
