package provision

import "strings"

// RegionNear picks a Supabase region for a time zone, so that by default a
// client's records stay close to home.
func RegionNear(timezone string) string {
	for _, near := range [][2]string{
		{"Europe/London", "eu-west-2"}, {"Europe/Dublin", "eu-west-1"}, {"Europe/Paris", "eu-west-3"},
		{"Europe/", "eu-central-1"}, {"Africa/", "eu-central-1"},
		{"America/Toronto", "ca-central-1"}, {"America/Sao_Paulo", "sa-east-1"}, {"America/Los_Angeles", "us-west-1"},
		{"Australia/", "ap-southeast-2"}, {"Pacific/Auckland", "ap-southeast-2"},
		{"Asia/Tokyo", "ap-northeast-1"}, {"Asia/Seoul", "ap-northeast-2"}, {"Asia/Kolkata", "ap-south-1"}, {"Asia/", "ap-southeast-1"},
	} {
		if strings.HasPrefix(timezone, near[0]) {
			return near[1]
		}
	}
	return "us-east-1"
}
