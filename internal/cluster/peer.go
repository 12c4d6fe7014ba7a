package cluster

import "context"

// peerServer answers the other nodes.
type peerServer struct {
	UnimplementedPeerServer
	node *Node
}

func (p peerServer) Ask(stream Peer_AskServer) error {
	question, err := stream.Recv()
	if err != nil {
		return err
	}
	defer p.node.host(&Member{ID: question.Node, Address: question.Address})()
	for err == nil {
		if err = stream.Send(p.node.answer(stream.Context(), question)); err == nil {
			err = stream.RecvMsg(question)
		}
	}
	return err
}

// host counts a node among the guests until leave is called.
func (n *Node) host(guest *Member) (leave func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.guests[guest] = struct{}{}
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.guests, guest)
	}
}

func (p peerServer) Tell(ctx context.Context, notice *Notice) (*Reply, error) {
	if notice.Node != p.node.Self().ID {
		return nil, errMisdirected
	}
	body, err := p.node.store.Reply(ctx, notice.Database, notice.Body)
	return &Reply{Body: body}, err
}

func (p peerServer) Apply(ctx context.Context, revision *Revision) (*Reply, error) {
	if revision.Node != p.node.Self().ID {
		return nil, errMisdirected
	}
	_, err := p.node.registry.Wait(ctx, revision.Revision)
	return &Reply{}, err
}
