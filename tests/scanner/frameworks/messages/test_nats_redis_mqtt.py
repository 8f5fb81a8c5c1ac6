# ruff: noqa: E501
import pytest

from tests.support.marked import expected, found

SAMPLES = {
    "nats python": {
        "app.py": """
import nats
async def run(events):
    nc = await nats.connect("nats://nats")
    await nc.publish("order.paid", b"x")  # => sends nats order.paid
    await nc.request("price", b"x")  # => requests nats price
    await nc.subscribe("order.*", cb=print)  # => receives nats order.*
    await nc.jetstream().pull_subscribe("stock.>", "durable")  # => receives nats stock.>
    events.publish("local", 1)
"""
    },
    "nats javascript": {
        "app.ts": """
import { connect } from "nats";
import { Stan } from "node-nats-streaming";
async function run(stan: Stan) {
  const nc = await connect();
  nc.publish("order.paid", body); // => sends nats order.paid
  nc.request("price", body); // => requests nats price
  nc.subscribe("order.*"); // => receives nats order.*
  stan.subscribe("ticket:made", "group"); // => receives nats ticket:made
  manager.consumers.add("STOCK", { filter_subject: "stock.low" }); // => receives nats stock.low
}
"""
    },
    "nats go": {
        "main.go": """package main
import (
    "github.com/nats-io/nats.go"
    "github.com/nats-io/nats.go/jetstream"
)
func run(nc *nats.Conn, js jetstream.JetStream) {
    nc.Publish("order.paid", body) // => sends nats order.paid
    nc.Request("price", body, wait) // => requests nats price
    nc.QueueSubscribe("order.*", "group", handle) // => receives nats order.*
    js.Publish(ctx, "stock.low", body) // => sends nats stock.low
    nc.PublishMsg(&nats.Msg{Subject: "audit"}) // => sends nats audit
    _ = jetstream.ConsumerConfig{FilterSubject: "stock.>"} // => receives nats stock.>
    _ = jetstream.StreamConfig{Subjects: []string{"declared.>"}}
}
"""
    },
    "nats java": {
        "App.java": """
import io.nats.client.Connection;
class App {
  void run(Connection nats) {
    nats.publish("order.paid", body); // => sends nats order.paid
    nats.createDispatcher(handler).subscribe("order.*"); // => receives nats order.*
  }
}
"""
    },
    "nats .NET": {
        "App.cs": """
using NATS.Client.Core;
class App {
  void Run(INatsConnection nats) {
    nats.PublishAsync("order.paid", body); // => sends nats order.paid
    nats.SubscribeAsync<string>("order.*"); // => receives nats order.*
  }
}
"""
    },
    "nats rust": {
        "Cargo.toml": '[package]\nname = "app"\n[dependencies]\nasync-nats = "0.38"',
        "src/main.rs": """
async fn run(client: async_nats::Client) {
    client.publish("order.paid", body).await; // => sends nats order.paid
    client.subscribe("order.*").await; // => receives nats order.*
}
""",
    },
    "redis python": {
        "app.py": """
import redis
client = redis.Redis(host="redis")
client.publish("news", "x")  # => sends redis news
client.pubsub().subscribe(["alerts"])  # => receives redis alerts
client.pubsub().psubscribe("news.*")  # => receives redis news.*
client.rpush("jobs", "x")  # => sends redis jobs
client.blpop("done", timeout=5)  # => receives redis done
client.xadd("orders", {"id": 1})  # => sends redis orders
client.xreadgroup("group", "me", {"paid": ">"})  # => receives redis paid
client.get("cached")
client.lrange("recent", 0, 9)
"""
    },
    "redis javascript": {
        "app.js": """
const client = require("redis").createClient();
client.publish("news", "x"); // => sends redis news
client.duplicate().subscribe("alerts", handle); // => receives redis alerts
client.lPush("jobs", "x"); // => sends redis jobs
client.brPop("done", 0); // => receives redis done
client.xAdd("orders", "*", fields); // => sends redis orders
client.xReadGroup("group", "me", [{ key: "paid", id: ">" }]); // => receives redis paid
client.xread("BLOCK", 0, "STREAMS", "sent", "$"); // => receives redis sent
clicks.subscribe("other");
"""
    },
    "redis go": {
        "main.go": """package main
import "github.com/redis/go-redis/v9"
func run(client *redis.Client) {
    client.Publish(ctx, "news", "x") // => sends redis news
    client.Subscribe(ctx, "alerts") // => receives redis alerts
    client.LPush(ctx, "jobs", "x") // => sends redis jobs
    client.BRPop(ctx, 0, "done") // => receives redis done
    client.XAdd(ctx, &redis.XAddArgs{Stream: "orders"}) // => sends redis orders
    _ = &redis.XReadGroupArgs{Streams: []string{"paid", ">"}} // => receives redis paid
}
"""
    },
    "redis java": {
        "App.java": """
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.listener.*;
import redis.clients.jedis.Jedis;
class App {
  void run(Jedis jedis, RedisTemplate<String, String> redis, RedisMessageListenerContainer box) {
    jedis.publish("news", "x"); // => sends redis news
    jedis.subscribe(listener, "alerts"); // => receives redis alerts
    jedis.blpop(0, "done"); // => receives redis done
    redis.convertAndSend("sport", "x"); // => sends redis sport
    redis.opsForList().rightPush("jobs", "x"); // => sends redis jobs
    box.addMessageListener(listener, new PatternTopic("chat")); // => receives redis chat
  }
}
"""
    },
    "redis .NET": {
        "App.cs": """
using StackExchange.Redis;
class App {
  void Run(IDatabase redis, ISubscriber subscriber) {
    subscriber.Publish(RedisChannel.Literal("news"), "x"); // => sends redis news
    subscriber.SubscribeAsync("alerts", handle); // => receives redis alerts
    redis.ListLeftPopAsync("done"); // => receives redis done
    redis.StreamAddAsync("orders", "id", 1); // => sends redis orders
  }
}
"""
    },
    "redis ruby and php": {
        "Gemfile": 'gem "redis"',
        "app.rb": """
redis = Redis.new
redis.publish("news", "x") # => sends redis news
redis.brpop("done") # => receives redis done
""",
        "app.php": """<?php
use Illuminate\\Support\\Facades\\Redis;
Redis::publish("news", "x"); // => sends redis news
Redis::subscribe(["alerts"], $handle); // => receives redis alerts
""",
    },
    "mqtt python": {
        "app.py": """
import paho.mqtt.client as mqtt
mqtt.Client().publish("home/door", "open")  # => sends mqtt home/door
def on_connect(client, userdata, flags, code):
    client.subscribe("home/+/heat")  # => receives mqtt home/+/heat
"""
    },
    "mqtt javascript": {
        "app.js": """
const client = require("mqtt").connect("mqtt://broker");
client.publish("home/door", "open"); // => sends mqtt home/door
client.subscribe(["home/+/heat"]); // => receives mqtt home/+/heat
"""
    },
    "mqtt go": {
        "main.go": """package main
import mqtt "github.com/eclipse/paho.mqtt.golang"
func run(client mqtt.Client) {
    client.Publish("home/door", 0, false, "open") // => sends mqtt home/door
    client.Subscribe("home/+", 0, handle) // => receives mqtt home/+
}
"""
    },
    "mqtt java and .NET": {
        "App.java": """
import org.eclipse.paho.client.mqttv3.MqttClient;
class App {
  void run(MqttClient client) {
    client.publish("home/door", message); // => sends mqtt home/door
    client.subscribe("home/+"); // => receives mqtt home/+
  }
}
""",
        "App.cs": """
using MQTTnet;
class App {
  void Run() {
    new MqttApplicationMessageBuilder().WithTopic("home/door"); // => sends mqtt home/door
    new MqttTopicFilterBuilder().WithTopic("home/+"); // => receives mqtt home/+
  }
}
""",
    },
    "HiveMQ and Spring Integration": {
        "A.java": """
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import org.springframework.integration.mqtt.outbound.MqttPahoMessageHandler;
class A {
  void f() {
    hive.publishWith().topic("home/lamp").payload(body).send(); // => sends mqtt home/lamp
    hive.subscribeWith().topicFilter("home/#").send(); // => receives mqtt home/#
    handler.setDefaultTopic("home/door"); // => sends mqtt home/door
    new MqttPahoMessageDrivenChannelAdapter("id", factory, "home/bell"); // => receives mqtt home/bell
    forum.post().topic("no");
  }
}
""",
    },
    "a NATS subscriber that replies, and messages made apart": {
        "a.go": """
package a
import "github.com/nats-io/nats.go"
func f(nc *nats.Conn) {
    nc.Subscribe("quote", func(m *nats.Msg) { m.Respond(nil) }) // => receives nats quote; handles nats quote
    nats.NewMsg("paid") // => sends nats paid
    mail.NewMsg("no")
}
""",
        "A.java": """
import io.nats.client.impl.NatsMessage;
class A {
  void f() {
    NatsMessage.builder().subject("sent").build(); // => sends nats sent
    ConsumerConfiguration.builder().filterSubject("bills"); // => receives nats bills
    Mail.builder().subject("no").build();
  }
}
""",
    },
    "Lettuce, Redisson and Spring's streams": {
        "A.java": """
import io.lettuce.core.pubsub.api.sync.RedisPubSubCommands;
import org.redisson.api.RedissonClient;
import org.springframework.data.redis.connection.stream.StreamOffset;
class A {
  RedisPubSubCommands<String, String> commands; RedissonClient redisson;
  void f() {
    commands.subscribe("a"); // => receives redis a
    template.listenToChannel("b"); // => receives redis b
    redisson.getTopic("c").publish(x); // => sends redis c
    redisson.getTopic("d").addListener(X.class, listener); // => receives redis d
    StreamRecords.objectBacked(x).withStreamKey("e"); // => sends redis e
    StreamOffset.fromStart("f"); // => receives redis f
    redisson.getBucket("no").addListener(listener);
    URI.create("no");
  }
}
""",
        "A.cs": """
using StackExchange.Redis;
db.StreamReadGroupAsync("g", "group", "me"); // => receives redis g
db.StringGetAsync("no");
""",
    },
    "Redis commands given as words": {
        "a.go": """
package a
import "github.com/gomodule/redigo/redis"
func f(conn redis.Conn) {
    conn.Do("PUBLISH", "a", body) // => sends redis a
    conn.Send("SUBSCRIBE", "b") // => receives redis b
    conn.Do("RPUSH", "c", body) // => sends redis c
    conn.Do("BLPOP", "d", 0) // => receives redis d
    conn.Do("GET", "no")
}
""",
        "a.php": r"""<?php use Predis\Client;
$redis->executeRaw(['XADD', 'e', '*', 'k', 'v']); // => sends redis e
$redis->executeRaw(['XREAD', 'COUNT', '1', 'STREAMS', 'f', '$']); // => receives redis f
$redis->executeRaw(['XGROUP', 'CREATE', 'no', 'group']);
""",
    },
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_nats_redis_and_mqtt_clients_give_their_channels(files):
    assert found(files) == expected(files)
