# For Home Assistant's automations.yaml, with home-assistant.toml. Put in your own light.
- alias: Wave to switch the lounge light
  triggers:
    - trigger: mqtt
      topic: gestrel/lounge
      value_template: "{{ value_json.event_type }}"
      payload: wave
  actions:
    - action: light.toggle
      target:
        entity_id: light.lounge
