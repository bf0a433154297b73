include:
  - local: .gitlab/dr.yml
