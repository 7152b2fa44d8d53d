package console

func (s *server) inspectRoutes() {}
